from wayworks.cli import main

main()
