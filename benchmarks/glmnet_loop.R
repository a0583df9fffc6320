# The peer: one glmnet path per node, at glmnet's defaults, and nothing else.
# Reads a CSV path per line from standard input, and prints the seconds that its loop took.
suppressMessages(library(glmnet))

requests <- file("stdin", "r")
while (length(path <- readLines(requests, n = 1)) > 0) {
  x <- as.matrix(read.csv(path))
  x <- x[, pmin(colSums(x), nrow(x) - colSums(x)) >= 2]
  storage.mode(x) <- "double"
  started <- Sys.time()
  for (node in seq_len(ncol(x))) {
    suppressWarnings(glmnet(x[, -node], x[, node], family = "binomial"))
  }
  cat(as.numeric(Sys.time() - started, units = "secs"), "\n")
  flush(stdout())
}
