from shikaku_sat.cli.main import main

main()
