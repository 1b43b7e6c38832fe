from placebench.launcher import main

main()
