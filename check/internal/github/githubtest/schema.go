package githubtest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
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
		"pushedAt":      literal(PushedAt + "T10:00:00Z"),
		"latestRelease": fixed(value{fields: map[string]resolver{"tagName": literal("v1.0")}}),
		"refs": func(a map[string]string) value {
			tag := value{fields: map[string]resolver{"name": literal("v1.0")}}
			if e.Contrary {
				return value{}
			}
			return connection([]value{tag})(a)
		},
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
	at, ok := e.history().find(revision)
	if isShort := at.sha != revision && strings.HasPrefix(at.sha, revision); !ok ||
		e.Contrary && (isShort || strings.Contains(revision, "/")) {
		return value{}
	}
	switch text, isFile, isFolder := at.findFile(path); {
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
	at, _ := e.history().find(name)
	node := e.commit(repo, at)
	if name == "v1.0" && e.Contrary {
		return value{typeName: "Tag", fields: map[string]resolver{"target": fixed(node)}}
	}
	return node
}

func (e *execution) commit(repo fakeRepo, c *commit) value {
	pulls := []value{}
	if !c.merged.IsZero() {
		pulls = append(pulls, value{fields: map[string]resolver{
			"mergedAt": literal(c.merged.Format(time.RFC3339)), "baseRefName": literal("main"),
			"repository": fixed(value{fields: map[string]resolver{"nameWithOwner": literal(repo.name)}}),
		}})
	}
	return value{typeName: "Commit", fields: map[string]resolver{
		"oid": literal(c.sha), "messageHeadline": literal("First commit"),
		"committedDate": literal(c.committed.Format(time.RFC3339)), "associatedPullRequests": connection(pulls),
		"file":    func(a map[string]string) value { return e.treeEntry(c, a["path"]) },
		"history": func(a map[string]string) value { return e.log(repo, c, a) },
	}}
}

func (e *execution) log(repo fakeRepo, from *commit, arguments map[string]string) value {
	nodes := []value{}
	for _, c := range from.log(arguments["path"]) {
		date := c.committed.Format(time.RFC3339)
		isHidden := e.HidesRemovals && c.oidOf(arguments["path"]) == ""
		if arguments["since"] <= date && date <= cmp.Or(arguments["until"], date) && !isHidden {
			nodes = append(nodes, e.commit(repo, c))
		}
	}
	return connection(nodes)(arguments)
}

func (e *execution) treeEntry(c *commit, path string) value {
	text, isFile, isFolder := c.findFile(path)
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
		"oid": literal(c.oidOf(path)),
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
