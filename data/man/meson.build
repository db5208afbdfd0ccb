manual_values = {
  'DATE': release_date,
  'VERSION': meson.project_version(),
  'TRACE_OPTIONS': import('fs').read('trace-options.man').strip(),
}

# A bare hyphen may be printed as one that a shell does not take.
foreach name, path : {'DOCDIR': docdir, 'LIBEXECDIR': helper_directory, 'PKGDATADIR': pkgdatadir}
  manual_values += {name: path.replace('-', '\\-')}
endforeach

manual_pages = []
foreach program : program_names
  manual_pages += configure_file(input: program + '.1.in', output: program + '.1', configuration: manual_values)
endforeach
install_man(manual_pages)
