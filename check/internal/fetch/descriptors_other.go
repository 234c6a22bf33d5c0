//go:build !unix

package fetch

import "math"

func affordableConcurrency() int { return math.MaxInt32 }
