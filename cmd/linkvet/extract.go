package main

import (
	"context"

	"github.com/linkvet/linkvet/extract"
)

// runExtract lists the links that the settings select.
func runExtract(ctx context.Context, in *invocation) (exitStatus, error) {
	inputs, err := newInputReader(ctx, in)
	if err != nil {
		return 0, err
	}
	defer inputs.tellPassedOver()
	return exitClean, in.outputs.List(func(yield func(extract.Link, error) bool) {
		for link, err := range inputs.links(ctx, in.config.Inputs) {
			isWanted := err != nil || in.config.Selects(&link)
			if isWanted && !yield(link, err) {
				return
			}
		}
	}, inputs.columns)
}
