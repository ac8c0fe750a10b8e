package dev.relmatch;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.relmatch.exec.engine.EngineProvider;
import dev.relmatch.exec.sandbox.SandboxException;
import dev.relmatch.graph.gmn.Gmn;
import dev.relmatch.sql.schema.Schema;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;

/** Bounded caches shared by an evaluator's pairs: schema contexts, analyses and the network. */
final class EvaluatorCache implements AutoCloseable {
  private static final int MAX_SCHEMAS = 256;

  /** Plans take about a hundred bytes for each character of their SQL. */
  private static final int MAX_CACHED_SQL_LENGTH = 1_000_000;

  private static final int CHARACTERS_PER_ENTRY = 50;

  private record QueryKey(Schema schema, String sql, boolean foldsConstants) {}

  private final Supplier<Gmn> network;
  private final EngineProvider engines;
  private final LoadingCache<Schema, SchemaContext> contexts;
  private final Cache<QueryKey, LazyAnalysis> analyses =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MAX_CACHED_SQL_LENGTH)
          .<QueryKey, LazyAnalysis>weigher((key, _) -> key.sql.length() + CHARACTERS_PER_ENTRY)
          .build();

  EvaluatorCache(Settings settings) {
    Path model = settings.model();
    network =
        model == null ? Suppliers.memoize(Gmn::loadBundled) : Suppliers.ofInstance(Gmn.load(model));
    try {
      engines = EngineProvider.open(settings.engine());
    } catch (SandboxException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    contexts =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(MAX_SCHEMAS)
            .<Schema, SchemaContext>removalListener(
                notification -> evictContext(Objects.requireNonNull(notification.getValue())))
            .build(CacheLoader.from(schema -> new SchemaContext(schema, engines)));
  }

  Gmn getNetwork() {
    return network.get();
  }

  LazyAnalysis getAnalysis(Schema schema, String sql, boolean foldsConstants) {
    SchemaContext context = contexts.getUnchecked(schema);
    return analyses
        .asMap()
        .compute(
            new QueryKey(schema, sql, foldsConstants),
            (_, cached) ->
                cached != null && cached.getSchemaContext() == context
                    ? cached
                    : new LazyAnalysis(context, sql, foldsConstants));
  }

  @Override
  public void close() {
    try (engines) {
      contexts.invalidateAll();
    }
  }

  /** Also evicts the context's analyses, which hold strong references to its schema. */
  private void evictContext(SchemaContext evicted) {
    analyses.asMap().values().removeIf(analysis -> analysis.getSchemaContext() == evicted);
    evicted.markEvicted();
  }
}
