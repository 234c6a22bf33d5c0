package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/config"
	"github.com/linkvet/linkvet/internal/testkit"
)

const projectRoot = "../.."

// blocksOfManual returns the content of the manual's code blocks in one language.
func blocksOfManual(t *testing.T, language string) (blocks []string) {
	t.Helper()
	pages, err := filepath.Glob(projectRoot + "/docs/*.md")
	testkit.Must(t, err)
	fenced := regexp.MustCompile("(?ms)^```" + language + "\n(.*?)^```")
	for _, page := range append(pages, projectRoot+"/README.md") {
		for _, match := range fenced.FindAllStringSubmatch(testkit.ReadFile(t, page), -1) {
			blocks = append(blocks, match[1])
		}
	}
	if len(blocks) == 0 {
		t.Fatalf("the manual has no %s block", language)
	}
	return blocks
}

// inExample makes the working folder a copy of docs/example, at the same place in a checkout of its own.
func inExample(t *testing.T) {
	t.Helper()
	example, err := filepath.Abs(projectRoot + "/docs/example")
	testkit.Must(t, err)
	testkit.InRepository(t, testkit.Files{"README.md": ""})
	testkit.Must(t, os.CopyFS("docs/example", os.DirFS(example)))
	testkit.Commit(t, nil)
	t.Chdir("docs/example")
}

// arguments splits a command line at the spaces outside single quotes, and drops the program's name.
func arguments(line string) []string {
	words := regexp.MustCompile(`'[^']*'|\S+`).FindAllString(line, -1)
	for i, word := range words {
		words[i] = strings.Trim(word, "'")
	}
	return words[1:]
}

// onTerminal returns standard output and standard error together, as a reader of the manual would see them.
func onTerminal(ctx context.Context, args []string) string {
	var screen strings.Builder
	run(ctx, args, system{strings.NewReader(""), &screen, &screen, func() string { return "" }, fakeWeb{}})
	return screen.String()
}

func TestOfflineExamplesPrintWhatTheManualShows(t *testing.T) {
	ran := 0
	for _, block := range blocksOfManual(t, "console") {
		command, shown, _ := strings.Cut(strings.TrimPrefix(block, "$ "), "\n")
		args := arguments(command)
		if args[0] != "extract" && !slices.Contains(args, "--offline") {
			continue
		}
		ran++
		t.Run(command, func(t *testing.T) {
			inExample(t)
			testkit.Equal(t, onTerminal(t.Context(), args), shown)
		})
	}
	if ran == 0 {
		t.Error("the manual has no offline example")
	}
}

// loadSettings fails the test unless a run would accept its flags and config file without a warning.
func loadSettings(t *testing.T, args []string) {
	t.Helper()
	warn := func(warning string) { t.Errorf("%q: %s", args, warning) }
	if _, err := config.Load(args, "", io.Discard, warn); err != nil {
		t.Errorf("%q: %v", args, err)
	}
}

func TestCommandsInTheManualAreValid(t *testing.T) {
	blocks := blocksOfManual(t, "sh")
	testkit.InProject(t, testkit.Files{"public/index.html": ""})
	for line := range strings.Lines(strings.Join(blocks, "")) {
		loadSettings(t, arguments(line))
	}
}

func TestConfigFilesInTheManualAreValid(t *testing.T) {
	for _, settings := range blocksOfManual(t, "toml") {
		testkit.InProject(t, testkit.Files{"linkvet.toml": settings})
		loadSettings(t, nil)
	}
}

func TestManualNamesEveryFlag(t *testing.T) {
	page := testkit.ReadFile(t, projectRoot+"/docs/usage.md")
	listed := regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+)`)
	for command := range commands {
		help := linkvet(t, exitClean, string(command)+" --help").stdout
		for _, flag := range listed.FindAllStringSubmatch(help, -1) {
			if flag[1] != "--help" && flag[1] != "--version" {
				testkit.Contains(t, page, "`"+flag[1])
			}
		}
	}
}

// The README's verdicts need the network, but the links that they are for do not.
func TestReadmeShowsTheLinksOfTheExample(t *testing.T) {
	readme := testkit.ReadFile(t, projectRoot+"/README.md")
	inExample(t)
	rows := linkvet(t, exitClean, "extract threads --format csv --columns file,line,text,kind").stdout
	for row := range strings.Lines(rows) {
		testkit.Contains(t, readme, strings.TrimSpace(row))
	}
}
