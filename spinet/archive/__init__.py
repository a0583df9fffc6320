"""How datasets and models are stored, and how those of earlier releases are upgraded."""
