# The peer of `glasso`, at its defaults. It reads and answers as glmnet_loop.R does.
suppressMessages(library(qgraph))

requests <- file("stdin", "r")
while (length(line <- readLines(requests, n = 1)) > 0) {
  rows <- read.csv(strsplit(line, "\t")[[1]][2])
  started <- Sys.time()
  suppressMessages(suppressWarnings(EBICglasso(cor(rows, method = "spearman"), nrow(rows))))
  cat(as.numeric(Sys.time() - started, units = "secs"), "\n")
  flush(stdout())
}
