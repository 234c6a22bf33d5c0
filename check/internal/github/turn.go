package github

import "context"

// A Turn is a citation's place in the queue for a visitor's few requests for history. One citation is
// followed at a time, in the order of the input, so timing does not decide which get those requests.
// The zero value is no place in the queue.
type Turn struct {
	// own is done once this turn and all the earlier ones have ended. earlier is the own of the turn before.
	earlier, own context.Context
	cancel       context.CancelFunc
}

// Next returns the turn after t, or the first if t is zero. It must be ended.
func (t Turn) Next() Turn {
	next := Turn{earlier: t.own}
	next.own, next.cancel = context.WithCancel(context.Background())
	return next
}

// End lets the next turn come, as soon as the earlier ones have ended too. It does not block.
func (t Turn) End() {
	if t.earlier != nil {
		context.AfterFunc(t.earlier, t.cancel)
	} else if t.own != nil {
		t.cancel()
	}
}

// wait reports whether the turn has come.
func (t Turn) wait(ctx context.Context) bool {
	if t.earlier == nil {
		return t.own != nil
	}
	select {
	case <-t.earlier.Done():
		return true
	case <-ctx.Done():
		return false
	}
}
