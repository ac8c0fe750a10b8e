# Writes the expected values of RecordedStatisticsTest: Rscript record.R > recorded.jsonl
suppressMessages({library(survey); library(pROC); library(jsonlite)})
set.seed(1)

create_design <- function(value, cluster) {
  design <- svydesign(ids = ~cluster, weights = ~1, data = data.frame(value, cluster))
  as.svrepdesign(design, type = "JK1", mse = TRUE)
}

compute_mean_interval <- function(value, cluster) {
  design <- create_design(value, cluster)
  pmin(1, pmax(-1, as.vector(confint(svymean(~value, design), df = degf(design)))))
}

enumerate_sign_flips <- function(sums) {
  sums <- sums[sums != 0]
  signs <- as.matrix(expand.grid(rep(list(c(-1, 1)), length(sums))))
  mean(abs(signs %*% sums) >= abs(sum(sums)))
}

write_case <- function(...) cat(toJSON(list(...), auto_unbox = TRUE, digits = 12), "\n", sep = "")

for (cluster_count in c(6, 12, 18)) {
  cluster <- rep(seq_len(cluster_count), sample(2:8, cluster_count, replace = TRUE))
  draw_outcomes <- function(a, b) rbinom(length(cluster), 1, rbeta(cluster_count, a, b)[cluster])
  first <- draw_outcomes(0.3, 0.3)
  second <- draw_outcomes(0.9, 0.3)
  write_case(kind = "paired", cluster = cluster, first = first, second = second,
             p = enumerate_sign_flips(tapply(second - first, cluster, sum)),
             interval = compute_mean_interval(c(second - first, -1, 1), c(cluster, -1, -2)))
  proportion <- svyciprop(~value, create_design(first, cluster), method = "beta")
  write_case(kind = "proportion", cluster = cluster, first = first, interval = as.vector(confint(proportion)))
  first <- round(runif(length(cluster), 0, 0.8), 2)
  second <- round(runif(length(cluster), 0.1, 0.9), 2)
  write_case(kind = "paired", cluster = cluster, first = first, second = second,
             p = t.test(tapply(second - first, cluster, sum))$p.value,
             interval = compute_mean_interval(second - first, cluster))
}

for (outcome in 0:1) {
  write_case(kind = "proportion", cluster = 1:20, first = rep(outcome, 20),
             interval = as.vector(binom.test(20 * outcome, 20)$conf.int))
}

for (item_count in c(30, 120)) {
  label <- rbinom(item_count, 1, 0.5)
  first <- round(plogis(2 * label + rnorm(item_count)), 1)
  second <- round(plogis(label + rnorm(item_count)), 1)
  create_curve <- function(score) roc(label, score, direction = "<", quiet = TRUE)
  test <- roc.test(create_curve(first), create_curve(second), method = "delong", paired = TRUE)
  # pROC refers DeLong's statistic to the normal distribution, and relmatch to Student's t.
  difference <- unname(test$estimate[1] - test$estimate[2])
  statistic <- unname(test$statistic)
  write_case(kind = "auc", cluster = seq_len(item_count), label = label, first = first, second = second,
             p = 2 * pt(-abs(statistic), item_count - 1),
             interval = difference + qt(c(0.025, 0.975), item_count - 1) * difference / statistic)
}
