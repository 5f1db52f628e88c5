from glossweave.cli import main

main()
