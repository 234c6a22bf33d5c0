package api

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/memo"
)

// A Field is a GraphQL selection and its arguments. The selection is always a
// constant, which calls them $a, $b, $n and $t: users' text travels only as variables.
type Field struct {
	Selection string
	A, B      string
	N         int32
	T         time.Time
	// Weight is how many light questions it counts for in a batch, if more than one.
	Weight int
}

// An Outcome says what became of a question.
type Outcome uint8

// The outcomes, from the one that says least.
const (
	// Unanswered covers every failure, the lack of a token or of quota, and a repository that was not found.
	Unanswered Outcome = iota
	// Null is a null with no reason given, which a weak token also gets for what exists.
	Null
	// NotFound is a null of which GitHub says that there is no such thing.
	NotFound
	Found
)

// A Repository holds the facts that come with every answer about one.
type Repository struct {
	NameWithOwner                               string
	IsPrivate, IsArchived, IsDisabled, IsLocked bool
	ArchivedAt, PushedAt                        time.Time
}

// A question asks for a field of a repository, named in lower case. With no
// field it asks only for the repository, and with no repository for a field of the root.
type question struct {
	repo string
	Field
}

// An answer has the value of a field, or the facts of a repository.
type answer struct {
	value   json.RawMessage
	facts   *Repository
	outcome Outcome
}

// Ask returns a field of a repository, or of the query's root if repo is empty.
// The value is zero unless the outcome is [Found].
func Ask[T any](ctx context.Context, c *Client, repo string, f Field) (value T, _ Outcome) {
	repo = strings.ToLower(repo)
	if known, ok := c.answers.Peek(question{repo: repo}); ok && known.facts == nil {
		return value, Unanswered
	}
	got := c.ask(ctx, question{repo, f})
	if got.outcome == Found && json.Unmarshal(got.value, &value) != nil {
		return *new(T), Unanswered
	}
	return value, got.outcome
}

// Repository costs no question if another about the repository was answered lately.
func (c *Client) Repository(ctx context.Context, name string) (*Repository, Outcome) {
	got := c.ask(ctx, question{repo: strings.ToLower(name)})
	return got.facts, got.outcome
}

func (c *Client) ask(ctx context.Context, q question) answer {
	return c.answers.Get(q, func() answer {
		j := &job{question: q}
		if c.canAsk(q) {
			c.batcher.Do(ctx, j)
		}
		return j.answer
	})
}

// canAsk reports whether GraphQL can be asked a question, if need be after a wait.
func (c *Client) canAsk(q question) bool {
	if !c.HasTokenFor(q.repo) {
		return false
	}
	if c.graphQuota.isOut() {
		c.stopOrGoOn()
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.outOfScope[q.Selection] && !time.Now().Before(c.downUntil)
}

const (
	// entryBytes is roughly what a memo's entry takes besides its text.
	entryBytes = 250
	// largestKept leaves out the text of files, of which callers keep what they need.
	largestKept = 32 << 10
)

func answerSize(q question, a answer) int {
	if a.outcome == Unanswered || len(a.value) > largestKept {
		return memo.Discard
	}
	return entryBytes + 2*len(q.repo) + len(q.Selection) + len(q.A) + len(q.B) + len(a.value)
}
