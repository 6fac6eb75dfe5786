from logicprob.shell.cli import main

main(prog_name="logicprob")
