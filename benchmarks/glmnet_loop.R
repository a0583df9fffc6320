# The peer: one glmnet path per node, at glmnet's defaults, and nothing else.
# Each line of standard input has a number of resamples (0 for the data itself), a tab and a CSV
# path. The answer is the seconds that the loops took.
suppressMessages(library(glmnet))

loop_seconds <- function(x) {
  x <- x[, pmin(colSums(x), nrow(x) - colSums(x)) >= 2]
  started <- Sys.time()
  for (node in seq_len(ncol(x))) {
    suppressWarnings(glmnet(x[, -node], x[, node], family = "binomial"))
  }
  as.numeric(Sys.time() - started, units = "secs")
}

set.seed(1)
requests <- file("stdin", "r")
while (length(line <- readLines(requests, n = 1)) > 0) {
  fields <- strsplit(line, "\t")[[1]]
  x <- as.matrix(read.csv(fields[2]))
  storage.mode(x) <- "double"
  n_resamples <- as.integer(fields[1])
  resample <- function() loop_seconds(x[sample(nrow(x), replace = TRUE), ])
  cat(if (n_resamples > 0) sum(replicate(n_resamples, resample())) else loop_seconds(x), "\n")
  flush(stdout())
}
