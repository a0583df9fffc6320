"""The mathematics. It takes arrays, and knows nothing of files, requests or figures."""
