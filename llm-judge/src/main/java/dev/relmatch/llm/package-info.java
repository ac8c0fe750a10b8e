/** The LLM judge: sends a pair and its evidence to language models and returns their score. */
package dev.relmatch.llm;
