# The peer of `lagged`: cv.glmnet for each item, as papers on panels run it.
# It reads and answers as glmnet_loop.R does. A row has the earlier items and then the later ones.
# The slopes at lambda.min go into the file that its argument names.
suppressMessages(library(glmnet))

set.seed(1)
requests <- file("stdin", "r")
while (length(line <- readLines(requests, n = 1)) > 0) {
  rows <- scale(as.matrix(read.csv(strsplit(line, "\t")[[1]][2])))
  p <- ncol(rows) / 2
  taken <- system.time(slopes <- sapply(seq_len(p), function(j) {
    as.numeric(coef(cv.glmnet(rows[, 1:p], rows[, p + j]), s = "lambda.min"))[-1]
  }))
  write.table(slopes, commandArgs(TRUE), row.names = FALSE, col.names = FALSE)
  cat(taken[["elapsed"]], "\n")
  flush(stdout())
}
