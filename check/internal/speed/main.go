// Speed times linkvet beside the lychee that is on the PATH, and prints a table in Markdown.
//
// Run it from the repository's root:
//
//	go run ./check/internal/speed [flags] [WORKLOAD...]
//
// It builds linkvet and generates the workloads. Both programs reach GitHub and the web through a
// proxy on loopback, which answers from the project's fakes, so no request leaves the machine.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"time"
)

func main() {
	log.SetFlags(0)
	pairs := flag.Int("pairs", 5, "how many times to run the two programs in turn")
	var corpora corpora
	flag.StringVar(&corpora.text, "text", "", "a `folder` of text files, in place of the generated ones")
	flag.StringVar(&corpora.markdown, "markdown", "", "a `folder` of Markdown files, likewise")
	flag.StringVar(&corpora.site, "site", "", "the `folder` of a built site, likewise")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := compare(ctx, corpora, flag.Args(), max(*pairs, 1))
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context, corpora corpora, names []string, pairs int) error {
	lychee, err := exec.LookPath("lychee")
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "linkvet-speed")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	linkvet := filepath.Join(scratch, "linkvet")
	build := exec.CommandContext(ctx, "go", "build", "-o", linkvet, "./cmd/linkvet") //nolint:gosec // The path is ours.
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building linkvet: %w\n%s", err, out)
	}
	web, err := startProxy(filepath.Join(scratch, "authority.pem"))
	if err != nil {
		return err
	}
	defer web.Close()

	fmt.Println("| Work | linkvet | lychee | Ratio | Range |\n|---|---|---|---|---|")
	for _, w := range workloads(corpora) {
		if len(names) > 0 && !slices.Contains(names, w.name) {
			continue
		}
		if w.folder == "" {
			w.folder = filepath.Join(scratch, w.name)
			if err := w.generate().writeTo(w.folder); err != nil {
				return err
			}
		}
		if err := timePairs(ctx, w, web, linkvet, lychee, pairs); err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	return nil
}

// timePairs prints a workload's row. The programs take turns, so that a busy machine slows both alike.
func timePairs(ctx context.Context, w workload, web *proxy, linkvet, lychee string, pairs int) error {
	var ours, theirs series
	var ratios []float64
	for range pairs {
		a, err := ours.run(ctx, w, web, linkvet, w.linkvetArgs)
		if err != nil {
			return err
		}
		b, err := theirs.run(ctx, w, web, lychee, w.lycheeArgs)
		if err != nil {
			return err
		}
		ratios = append(ratios, a/b)
	}
	fmt.Printf("| %s | %s | %s | %.2f | %.2f to %.2f |\n",
		w.title, &ours, &theirs, median(ratios), slices.Min(ratios), slices.Max(ratios))
	return nil
}

// A series is the runs of one program on one workload.
type series struct {
	seconds  []float64
	requests int64
}

// run fails if the program does. Every link of a workload that is checked online works, so a program that
// was quick because it could not reach the proxy gives no figure.
func (s *series) run(ctx context.Context, w workload, web *proxy, program string, args []string) (float64, error) {
	web.reset(w.latency)
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, program, args...) //nolint:gosec // The workloads choose the arguments.
	command.Dir = w.folder
	command.Env = append(os.Environ(), web.environment()...)
	command.Stderr = &stderr

	start := time.Now()
	err := command.Run()
	seconds := time.Since(start).Seconds()
	_, hasExited := errors.AsType[*exec.ExitError](err)
	isExpected := hasExited && w.mayHaveDeadLinks
	if err != nil && !isExpected {
		return 0, fmt.Errorf("%s: %w\n%.2000s", filepath.Base(program), err, stderr.Bytes())
	}
	s.seconds = append(s.seconds, seconds)
	s.requests = web.requests.Load()
	return seconds, nil
}

func (s *series) String() string {
	if s.requests == 0 {
		return fmt.Sprintf("%.2f s", median(s.seconds))
	}
	return fmt.Sprintf("%.2f s, %d requests", median(s.seconds), s.requests)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
