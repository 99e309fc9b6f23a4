from youju.cli import main

main()
