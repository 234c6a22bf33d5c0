package check

// AsRealNetwork has the Transport's replies doubted as those of the real network are.
func AsRealNetwork(opts Options) Options {
	opts.doubtsTransport = true
	return opts
}
