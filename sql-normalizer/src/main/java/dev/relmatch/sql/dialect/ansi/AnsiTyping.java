package dev.relmatch.sql.dialect.ansi;

import dev.relmatch.sql.dialect.Evaluation;
import dev.relmatch.sql.dialect.typed.StandardTyping;

/** Standard typing, with NULLs sorted high. */
final class AnsiTyping extends StandardTyping {
  private static final Evaluation EVALUATION = new AnsiEvaluation();

  @Override
  protected boolean hasDefaultLikeEscape() {
    return false;
  }

  @Override
  public Evaluation getEvaluation() {
    return EVALUATION;
  }
}
