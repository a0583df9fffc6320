"""Run these from the project's root, as in `python -m benchmarks.elasso FOLDER`."""
