# qgraph on more items than rows, with gaps. It reads and answers as glmnet_loop.R does.
# qgraph takes only a positive definite matrix, so the nearest one is found first, as Spinet does.
# Its polychoric correlations take very long here, so they are timed on 30 items and scaled by the pairs.
suppressMessages(library(qgraph))

seconds <- function(work) system.time(suppressMessages(suppressWarnings(work)))[["elapsed"]]

requests <- file("stdin", "r")
while (length(line <- readLines(requests, n = 1)) > 0) {
  rows <- read.csv(strsplit(line, "\t")[[1]][2])
  total <- seconds({
    correlations <- cor(rows, method = "spearman", use = "pairwise")
    EBICglasso(as.matrix(Matrix::nearPD(correlations, corr = TRUE)$mat), nrow(rows))
  })
  if (commandArgs(TRUE) == "polychoric") {
    total <- total + seconds(cor_auto(rows[, 1:30])) * choose(ncol(rows), 2) / choose(30, 2)
  }
  cat(total, "\n")
  flush(stdout())
}
