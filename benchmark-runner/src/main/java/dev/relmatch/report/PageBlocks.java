package dev.relmatch.report;

import dev.relmatch.suite.JsonTree;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Collects a document as JSON for {@code renderBlocks} in the pages' scripts: one card per heading.
 */
public final class PageBlocks implements Document {
  private final ArrayNode cards = JsonTree.createObject().arrayNode();

  @Override
  public String quote(String text) {
    return text;
  }

  @Override
  public void addHeading(String text) {
    cards.addObject().put("title", text);
  }

  @Override
  public void addParagraph(String text) {
    addBlock().put("text", text);
  }

  @Override
  public void addWarning(String text) {
    addBlock().put("warning", text);
  }

  @Override
  public void addTable(List<String> header, List<List<String>> rows) {
    ObjectNode table = addBlock();
    header.forEach(table.putArray("header")::add);
    ArrayNode rowsJson = table.putArray("rows");
    rows.forEach(row -> row.forEach(rowsJson.addArray()::add));
  }

  public ArrayNode getJson() {
    return cards;
  }

  private ObjectNode addBlock() {
    return cards.get(cards.size() - 1).withArrayProperty("blocks").addObject();
  }
}
