# For each CSV file NAME.CORRELATION.csv in a folder, write qgraph's weights to NAME.CORRELATION.out.
suppressMessages(library(qgraph))

for (path in list.files(commandArgs(TRUE)[1], "csv$", full.names = TRUE)) {
  rows <- read.csv(path)
  kind <- rev(strsplit(path, ".", fixed = TRUE)[[1]])[2]
  correlations <- if (kind == "polychoric") {
    # cor_auto counts a gap as a value, and so would take seven-point items with gaps for measures.
    suppressWarnings(cor_auto(rows, ordinalLevelMax = 7 + anyNA(rows), verbose = FALSE))
  } else {
    cor(rows, method = kind, use = "pairwise.complete.obs")
  }
  shared <- crossprod(!is.na(rows))
  weights <- suppressMessages(suppressWarnings(
    EBICglasso(correlations, mean(shared[upper.tri(shared)]), 0.5, threshold = FALSE, thr = 1e-10)
  ))
  write.table(weights, sub("csv$", "out", path), row.names = FALSE, col.names = FALSE)
}
