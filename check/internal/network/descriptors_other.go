//go:build !unix

package network

import "math"

func maxSockets() int { return math.MaxInt32 }
