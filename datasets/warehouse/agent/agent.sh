#!/bin/sh
# A scripted agent. Usage: agent.sh v1|v2 < request.json
# Prints the line of VERSION.jsonl that has the request's id.
id=$(sed 's/^{"id":"\([^"]*\)".*/\1/')
grep -F "{\"id\": \"$id\"," "$(dirname "$0")/$1.jsonl"
