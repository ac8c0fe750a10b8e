package dev.relmatch.bench;

import dev.relmatch.Evaluator;
import dev.relmatch.Pair;
import dev.relmatch.Result;
import dev.relmatch.Settings;
import dev.relmatch.Verdict;
import dev.relmatch.cli.ExitStatus;
import dev.relmatch.cli.Terminal;
import dev.relmatch.graph.Category;
import dev.relmatch.sql.bind.Planner;
import dev.relmatch.text.NumberFormatter;
import dev.relmatch.text.TextTable;
import dev.relmatch.train.generate.Variant;
import dev.relmatch.train.generate.VariantGenerator;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "categories",
    description =
        "How often a generated single mistake gets its own category and no other. Mistakes are"
            + " made in the golds of Spider-pair dev and BIRD dev, and count if a witness shows them.")
final class CategoriesBench implements Callable<Integer> {
  private record Trial(Category expected, List<String> reported) {
    boolean isExactMatch() {
      return reported.equals(List.of(expected.getLabel()));
    }
  }

  @Spec private CommandSpec spec;
  @Mixin private DataDirectory data;

  @Option(names = "--seed", description = "For the mistakes. Default: 1.")
  private long seed = 1;

  @Option(names = "--misses", description = "Also print each pair whose categories are wrong.")
  private boolean printMisses;

  @Override
  public Integer call() {
    Terminal out = Terminal.forStdout(spec);
    Random random = new Random(seed);
    List<Trial> trials = new ArrayList<>();
    try (Evaluator evaluator = Evaluator.create(Settings.DEFAULT.withMetrics("relpm"))) {
      for (DataDirectory.PairSet source :
          List.of(data.getSpiderPairSet(), data.getBirdSets().getFirst())) {
        try (LoadedSet set = LoadedSet.of(source)) {
          set.pairs()
              .forEach(pair -> runTrial(pair, evaluator, random, out).ifPresent(trials::add));
        }
      }
    }
    Map<Category, List<Trial>> byCategory = new EnumMap<>(Category.class);
    trials.forEach(
        trial -> byCategory.computeIfAbsent(trial.expected, _ -> new ArrayList<>()).add(trial));
    TextTable table = new TextTable("mistake", "pairs", "named alone", "named at all");
    byCategory.forEach(
        (category, categoryTrials) -> addRow(table, category.getLabel(), categoryTrials));
    addRow(table, "all", trials);
    out.print(table);
    return ExitStatus.SUCCESS;
  }

  private Optional<Trial> runTrial(Pair pair, Evaluator evaluator, Random random, Terminal out) {
    String gold = pair.golds().getFirst();
    VariantGenerator variants = new VariantGenerator(new Planner(pair.schema()));
    Optional<Variant> variant =
        evaluator
            .analyze(pair.schema(), gold)
            .plan()
            .flatMap(plan -> variants.generateMutant(plan, 1, random));
    if (variant.isEmpty()) {
      return Optional.empty();
    }
    Result result = evaluator.evaluate(pair.withPred(variant.get().sql()));
    if (result.verdict() != Verdict.DIFFERENT) {
      return Optional.empty();
    }
    Trial trial = new Trial(variant.get().mutationCategories().getFirst(), result.categories());
    if (printMisses && !trial.isExactMatch()) {
      out.print(trial.expected.getLabel() + " named " + trial.reported + ": " + result.reason());
      out.print("  " + gold + "\n  " + variant.get().sql());
    }
    return Optional.of(trial);
  }

  private static void addRow(TextTable table, String name, List<Trial> trials) {
    double exactMatchCount = trials.stream().filter(Trial::isExactMatch).count();
    double containedCount =
        trials.stream().filter(trial -> trial.reported.contains(trial.expected.getLabel())).count();
    table.addRow(
        name,
        NumberFormatter.formatCount(trials.size()),
        NumberFormatter.formatPercent(exactMatchCount / trials.size()),
        NumberFormatter.formatPercent(containedCount / trials.size()));
  }
}
