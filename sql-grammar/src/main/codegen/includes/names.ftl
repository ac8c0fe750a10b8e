void AddIdentifierSegment(List<String> names, List<SqlParserPos> positions) :
{}
{
    (
        <STRING> { requireFeature(SyntaxFeature.STRINGS_AS_NAMES); }
    |   AnyName()
        {
            // LEFT, IF and others are reserved, but are valid function names.
            if (token.word.role().isReserved() && !isAt(LPAREN)) {
                throw createSyntaxError(token);
            }
        }
    )
    { positions.add(getNamePosition()); names.add(token.value); }
}

void AnyName() :
{}
{
    <IDENTIFIER> | <QUOTED_IDENTIFIER>
<#list softKeywords + optionalKeywords as keyword>
|   <${keyword}>
</#list>
}

SqlIdentifier ColumnAlias() :
{ boolean explicit = false; SqlIdentifier alias; }
{
    [ <AS> { explicit = true; } ]
    (
        LOOKAHEAD({ isAt(STRING) && hasFeature(SyntaxFeature.STRINGS_AS_ALIASES)
            || explicit && getToken(1).isWord() && hasFeature(SyntaxFeature.ANY_WORD_AFTER_AS) })
        Next() { return createIdentifier(token.value, getNamePosition()); }
    |   alias = SimpleIdentifier() { return alias; }
    )
}

SqlIdentifier Collation() :
{}
{
    ( <STRING> | AnyName() ) { return createIdentifier(token.value, getNamePosition()); }
}
