//go:build !unix

package network

import "math"

func affordableConcurrency() int { return math.MaxInt32 }
