# Writes glmnet's coefficients for the tests of mixed and lagged networks.
# Usage: Rscript benchmarks/glmnet_references.R DATA tests/fixtures/glmnet
# That folder has the simulated rows in mixed.csv, and the penalties of each lagged node.
suppressMessages(library(glmnet))

data <- commandArgs(TRUE)[1]
folder <- commandArgs(TRUE)[2]
keep <- function(table, name) write.csv(signif(table, 9), file.path(folder, name), row.names = FALSE)
standardised <- function(x) scale(x) * sqrt(nrow(x) / (nrow(x) - 1))

rows <- read.csv(file.path(folder, "mixed.csv"))
x <- standardised(as.matrix(rows[c("a", "b", "c", "d")]))
lambdas <- c(0.2, 0.05, 0.01)
linear <- glmnet(x, standardised(rows["number"]), lambda = lambdas, thresh = 1e-16)
keep(t(as.matrix(linear$beta)), "linear.csv")
grouped <- glmnet(
  x, rows$category, "multinomial",
  type.multinomial = "grouped", lambda = lambdas, thresh = 1e-16
)
keep(do.call(cbind, lapply(grouped$beta, function(beta) t(as.matrix(beta)))), "multinomial.csv")

lagged <- function(name, keys, step, is_within) {
  rows <- read.csv(file.path(data, "studies", paste0(name, ".csv")))
  items <- setdiff(names(rows), c(keys, step, "conc"))
  rows <- rows[complete.cases(rows[items]), ]
  rows <- rows[!duplicated(rows[c(keys, step)]), ]
  if (is_within) rows[items] <- lapply(rows[items], function(v) v - ave(v, rows[[keys[1]]]))
  later <- rows
  later[[step]] <- later[[step]] - 1
  pairs <- merge(rows, later, by = c(keys, step))
  x <- standardised(as.matrix(pairs[paste0(items, ".x")]))
  y <- standardised(as.matrix(pairs[paste0(items, ".y")]))
  penalties <- read.csv(file.path(folder, paste0(name, "_lambdas.csv")))$lambda
  p <- length(items)
  slopes <- sapply(seq_len(p), function(j) {
    # glmnet scales the factors to a mean of 1, which the lambda makes up for.
    own <- as.numeric(seq_len(p) != j)
    fit <- glmnet(x, y[, j], lambda = penalties[j] * mean(own), penalty.factor = own, thresh = 1e-16)
    as.numeric(fit$beta)
  })
  keep(slopes, paste0(name, ".csv"))
}
lagged("anxiety_waves", "person", "time", FALSE)
lagged("diary", c("id", "day"), "beep", TRUE)
