# The peer of `mixed`: a multinomial path for each node, on the other items as numbers.
# It reads and answers as glmnet_loop.R does. It times as many nodes as its argument says.
suppressMessages(library(glmnet))

n_timed <- as.integer(commandArgs(TRUE))
requests <- file("stdin", "r")
while (length(line <- readLines(requests, n = 1)) > 0) {
  x <- as.matrix(read.csv(strsplit(line, "\t")[[1]][2]))
  nodes <- round(seq(1, ncol(x), length.out = n_timed))
  taken <- system.time(for (j in nodes) glmnet(x[, -j], x[, j], family = "multinomial"))
  cat(taken[["elapsed"]] * ncol(x) / n_timed, "\n")
  flush(stdout())
}
