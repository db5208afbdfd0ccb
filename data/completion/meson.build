# bash-completion loads the file that has the name of the program.
foreach program : program_names
  install_data('thresher.bash', rename: program, install_dir: datadir / 'bash-completion' / 'completions')
endforeach
