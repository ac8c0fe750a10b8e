<#--
  Takes the inherited productions from Calcite's template and omits the rest, so that the
  parser is quick to build and to load. They are adapted to this parser, which has no
  expression contexts, operator table or Calcite base class, looks ahead without throwing, marks
  quoted names as such, and allows RECURSIVE as a name.
-->
<#list inherited as name>
  <#assign matches = calciteTemplate?matches(r"^[\w<>]+ " + name + r"\(.*?^\}.*?^\}", "ms")>
  <#if matches?size != 1><#stop "Calcite's template lacks the production " + name></#if>
${matches[0]
    ?replace(r"(,\s*)?(ExprContext(\.\w+| exprContext)|exprContext)", "", "r")
    ?replace(r"SqlStdOperatorTable\.(\w+)\.createCall", "Construct.$1.createCall", "r")
    ?replace("new SqlIdentifier(names.get(0), positions.get(0))", "createIdentifier(names.get(0), positions.get(0))")
    ?replace(".end(this)", ".add(getPos()).pos()")
    ?replace(r"LOOKAHEAD\(2\)\s*<COMMA>", "<COMMA>", "r")
    ?replace(r"LOOKAHEAD\(2\)(\s*<DOT>\s*Add)", "LOOKAHEAD({ isAt(DOT) && !isSecondToken(STAR) })$1", "r")
    ?replace(r"LOOKAHEAD\(\d\)(\s*<(\w+)>\s*(\{.*\})?\s*<(\w+)>)", "LOOKAHEAD({ isAt($2, $4) })$1", "r")
    ?replace(r"LOOKAHEAD\(2\)(\s*<UNBOUNDED>)", "$1", "r")
    ?replace("OrderBy(true)", "OrderBy()")
    ?replace("[ <RECURSIVE>", "[ LOOKAHEAD({ isAt(RECURSIVE) && !isAt(RECURSIVE, AS) }) <RECURSIVE>")}

</#list>
