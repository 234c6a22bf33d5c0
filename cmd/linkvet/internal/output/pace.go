package output

import (
	"fmt"
	"time"
)

const (
	// sampleInterval is also how long a run must have lasted to get an estimate.
	sampleInterval = 5 * time.Second
	// paceWindow leaves out the start of a run, where the cache and the fast hosts answer at once.
	paceWindow = 2 * time.Minute
)

// A pace estimates the time that a run has left from its recent progress.
type pace struct{ samples []sample }

type sample struct {
	at   time.Time
	done int64
}

func (p *pace) timeLeft(now time.Time, done, total int64) (left time.Duration, isKnown bool) {
	if len(p.samples) == 0 || now.Sub(p.samples[len(p.samples)-1].at) >= sampleInterval {
		p.samples = append(p.samples, sample{now, done})
	}
	// During a long wait the window grows, so that it always holds some progress.
	for len(p.samples) > 1 && now.Sub(p.samples[1].at) >= paceWindow && p.samples[1].done < done {
		p.samples = p.samples[1:]
	}
	first := p.samples[0]
	elapsed := now.Sub(first.at)
	if elapsed < sampleInterval || done <= first.done || done >= total {
		return 0, false
	}
	return elapsed / time.Duration(done-first.done) * time.Duration(total-done), true
}

// roughly gives an estimate no more digits than it deserves.
func roughly(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%d s", max(1, d.Round(time.Second)/time.Second))
	case d < 2*time.Hour:
		return fmt.Sprintf("%d min", d.Round(time.Minute)/time.Minute)
	}
	return fmt.Sprintf("%.1f h", d.Hours())
}
