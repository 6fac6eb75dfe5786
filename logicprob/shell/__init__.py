"""The command line, scripts and the REPL."""
