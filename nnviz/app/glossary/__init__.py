"""The glossary on screen: a term's card, the list of all terms, and the example that a term links to."""
