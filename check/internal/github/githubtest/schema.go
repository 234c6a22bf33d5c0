package githubtest

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

func (e *execution) owner(arguments map[string]string) value {
	if arguments["login"] != "acme" && arguments["login"] != "many" {
		return value{}
	}
	return value{fields: map[string]resolver{"login": literal(arguments["login"])}}
}

func (e *execution) repository(arguments map[string]string) value {
	repo, ok := findRepo(arguments["owner"]+"/"+arguments["name"], true)
	switch {
	case arguments["owner"] == "walled":
		return e.fail("FORBIDDEN")
	case !ok || repo.blocked && !e.Contrary:
		return e.fail("NOT_FOUND")
	}
	archivedAt := fixed(value{})
	if repo.archivedAt != "" {
		archivedAt = literal(repo.archivedAt)
	}
	return value{typeName: "Repository", fields: map[string]resolver{
		"nameWithOwner": literal(repo.name), "isPrivate": literal(repo.private), "isArchived": literal(repo.banner != ""),
		"archivedAt": archivedAt, "isDisabled": literal(repo.blocked), "isLocked": literal(false),
		"object":             func(a map[string]string) value { return e.object(repo, a["expression"]) },
		"issueOrPullRequest": func(a map[string]string) value { return e.thread(repo, a["number"], "issues", "pull") },
		"pullRequest":        func(a map[string]string) value { return e.thread(repo, a["number"], "pull") },
		"discussion":         func(a map[string]string) value { return e.thread(repo, a["number"], "discussions") },
		"ref": func(a map[string]string) value {
			// Every tag is at the old commit, and every branch at the new one.
			name := a["qualifiedName"]
			exists := fakeRefs[strings.TrimPrefix(name, "refs/tags/")] == OldSHA ||
				fakeRefs[strings.TrimPrefix(name, "refs/heads/")] == HeadSHA
			return valueIf(exists, map[string]resolver{"name": literal(name), "target": fixed(e.revision(repo, name))})
		},
		"release": func(a map[string]string) value {
			return valueIf(a["tagName"] == "v1.0", map[string]resolver{"releaseAssets": func(a map[string]string) value {
				assets := []value{}
				if a["name"] == "tool.zip" {
					assets = append(assets, value{fields: map[string]resolver{"name": literal("tool.zip")}})
				}
				return connection(assets)(a)
			}})
		},
	}}
}

func valueIf(exists bool, fields map[string]resolver) value {
	if !exists {
		return value{}
	}
	return value{fields: fields}
}

func (e *execution) object(repo fakeRepo, expression string) value {
	revision, path, hasPath := strings.Cut(expression, ":")
	sha, ok := findCommit(revision)
	if isShort := sha != revision && strings.HasPrefix(sha, revision); !ok ||
		e.Contrary && (isShort || strings.Contains(revision, "/")) {
		return value{}
	}
	switch text, isFile, isFolder := findFile(sha, path); {
	case !hasPath:
		return e.revision(repo, revision)
	case isFile:
		return value{
			typeName: "Blob", fields: map[string]resolver{
				"text": literal(text[:min(len(text), textLimit)]), "isTruncated": literal(len(text) > textLimit),
			},
		}
	case isFolder:
		entries := []value{}
		for _, name := range namesIn(path) {
			entries = append(entries, value{fields: map[string]resolver{"name": literal(name)}})
		}
		return value{typeName: "Tree", fields: map[string]resolver{"entries": fixed(value{items: entries})}}
	}
	return value{}
}

func (e *execution) revision(repo fakeRepo, name string) value {
	sha, _ := findCommit(name)
	commit := value{typeName: "Commit", fields: map[string]resolver{
		"oid": literal(sha), "messageHeadline": literal("First commit"),
		"file":    func(a map[string]string) value { return e.treeEntry(sha, a["path"]) },
		"history": func(a map[string]string) value { return commitsUntil(repo, a["until"])(a) },
	}}
	if name == "v1.0" && e.Contrary {
		return value{typeName: "Tag", fields: map[string]resolver{"target": fixed(commit)}}
	}
	return commit
}

func commitsUntil(repo fakeRepo, until string) resolver {
	nodes := []value{}
	for _, commit := range history {
		pulls := []value{}
		if commit.merged != "" {
			pulls = append(pulls, value{fields: map[string]resolver{
				"mergedAt": literal(commit.merged), "baseRefName": literal("main"),
				"repository": fixed(value{fields: map[string]resolver{"nameWithOwner": literal(repo.name)}}),
			}})
		}
		if commit.committed <= until {
			nodes = append(nodes, value{
				fields: map[string]resolver{"oid": literal(commit.sha), "associatedPullRequests": connection(pulls)},
			})
		}
	}
	return connection(nodes)
}

func (e *execution) treeEntry(sha, path string) value {
	text, isFile, isFolder := findFile(sha, path)
	count := len(slices.Collect(strings.Lines(text)))
	if e.Contrary {
		count = strings.Count(text[:min(len(text), textLimit)], "\n")
	}
	entryType := "tree"
	if isFile {
		entryType = "blob"
	}
	return valueIf(isFile || isFolder, map[string]resolver{
		"type": literal(entryType), "lineCount": literal(count),
		"oid": literal(fmt.Sprintf("%.20x", sha256.Sum256([]byte(text)))),
	})
}

func (e *execution) thread(repo fakeRepo, number string, views ...string) value {
	thread := fakeThreads[number]
	if !slices.Contains(views, thread.view) {
		return e.fail("NOT_FOUND")
	}
	home := repo.name
	if number == OrgDiscussion && e.Contrary {
		home = "orgs/acme"
	}
	return value{
		typeName: map[string]string{"issues": "Issue", "pull": "PullRequest", "discussions": "Discussion"}[thread.view],
		fields: map[string]resolver{
			"title": literal(thread.title), "state": literal(strings.ToUpper(thread.state)),
			"closed":   literal(thread.state != "open"),
			"url":      literal("https://github.com/" + home + "/" + thread.view + "/" + number),
			"comments": comments(thread.comments...), "reviews": comments(reviewID),
			"commits":       connection([]value{{fields: map[string]resolver{"commit": fixed(e.revision(repo, OldSHA))}}}),
			"reviewThreads": connection([]value{{fields: map[string]resolver{"comments": comments(reviewCommentID)}}}),
		},
	}
}

func comments(ids ...int64) resolver {
	nodes := []value{}
	for _, id := range ids {
		nodes = append(nodes, value{fields: map[string]resolver{
			"fullDatabaseId": literal(strconv.FormatInt(id, 10)), "databaseId": literal(id),
			"replies": func(a map[string]string) value { return comments(replyID)(a) },
		}})
	}
	return connection(nodes)
}

func connection(nodes []value) resolver {
	return func(arguments map[string]string) value {
		start, _ := strconv.Atoi(arguments["after"])
		count, _ := strconv.Atoi(arguments["first"])
		end := min(start+count, len(nodes))
		return value{fields: map[string]resolver{
			"nodes": fixed(value{items: nodes[start:end]}),
			"pageInfo": fixed(value{
				fields: map[string]resolver{"hasNextPage": literal(end < len(nodes)), "endCursor": literal(strconv.Itoa(end))},
			}),
		}}
	}
}
