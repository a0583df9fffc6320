# Each item's regression on the others and the covariates, at a given penalty.
# Arguments: the rows (a weight, the covariates, then the items), the penalties, and the output.
suppressMessages(library(glmnet))

paths <- commandArgs(trailingOnly = TRUE)
rows <- as.matrix(read.csv(paths[1]))
penalties <- scan(paths[2], quiet = TRUE)
x <- rows[, -1]
n_covariates <- ncol(x) - length(penalties)

slopes <- sapply(seq_along(penalties), function(item) {
  column <- n_covariates + item
  factors <- rep(c(0, 1), c(n_covariates, length(penalties) - 1))
  # glmnet scales the factors to a mean of 1, which the penalty must undo.
  fit <- glmnet(
    x[, -column], x[, column], family = "binomial", weights = rows[, 1],
    penalty.factor = factors, lambda = penalties[item] * mean(factors), thresh = 1e-16
  )
  append(as.numeric(fit$beta)[factors == 1], 0, after = item - 1)
})
write.table(t(slopes), paths[3], row.names = FALSE, col.names = FALSE)
