"""The jobs that analyse a network: for each, its request, its stored result and its run."""
