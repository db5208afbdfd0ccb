install_data('sample.dat', install_dir: pkgdatadir)
