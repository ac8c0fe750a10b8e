/**
 * The command line: parses arguments and a config file, writes text and run directories, and
 * returns an exit status.
 */
package dev.relmatch.cli;
