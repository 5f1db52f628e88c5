"""The graph's steps, one to a file. Each is a coroutine of the run and the state, and returns an update."""
