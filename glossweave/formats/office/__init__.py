"""What Word, PowerPoint and Excel files share: the package, formatted text, drawings and languages."""
