"""Charts of a repository's code in every language: folders, files, symbols and who calls them."""
