from sumwise.cli import main

main()
