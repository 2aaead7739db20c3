# The dependencies cuload-static, cuload-forward and cuload-forward-NAME. Each is compiled only if something links it.
is_cl = cpp.get_argument_syntax() == 'msvc'
compiled = {
  'build_by_default': false,
  'pic': true,
  'override_options': ['cpp_std=c++17', 'optimization=2', 'warning_level=0', 'werror=false', 'unity=off'],
}
# loader.cpp says why cl differs.
separate = is_cl ? ['/bigobj'] : ['-DCULOAD_SEPARATE']

bodies_library = static_library('cuload-bodies', 'bodies.cpp', dependencies: cuload_dep, kwargs: compiled)
meson.override_dependency('cuload-static', declare_dependency(compile_args: '-DCULOAD_SEPARATE',
  link_with: bodies_library, dependencies: cuload_dep))

loader_library = static_library('cuload-loader', 'loader.cpp', cpp_args: separate, dependencies: cuload_dep,
  kwargs: compiled)

rows = {}
foreach text : fs.read('../../include/cuload/catalog/libraries.inc').split('\nCULOAD_LIBRARY_ROW(')
  if not text.startswith('//')
    row = {}
    foreach line : text.split('\n')
      if line.contains(' = "')
        row += {line.split('=')[0].strip(): line.split('"')[1]}
      endif
    endforeach
    rows += {text.split(',')[0]: row}
  endif
endforeach

forward_deps = {}
foreach key, row : rows
  if 'comes_with' in row
    dep = forward_deps[row['comes_with']]
  else
    header = row['headers'].split()[0]
    source = configure_file(input: 'forwarders.cpp.in', output: 'cuload_forward_@0@.cpp'.format(key), configuration: {
      'key': key,
      'is_cudart': 0,
      'main_header': header,
      'missing': 'forwarding @0@ needs @1@ and the CUDA runtime\'s headers. Set cuload:vendor_include_dirs'.format(
        row['title'], header),
    })
    forwarders = static_library('cuload-forward-' + key, source, cpp_args: separate, link_with: loader_library,
      dependencies: [cuload_dep, vendor_dep], kwargs: compiled)
    dep = declare_dependency(link_with: forwarders, dependencies: [cuload_dep, vendor_dep])
  endif
  forward_deps += {key: dep}
  meson.override_dependency('cuload-forward-' + key, dep)
endforeach
meson.override_dependency('cuload-forward',
  declare_dependency(dependencies: [forward_deps['cudnn'], forward_deps['cublas'], forward_deps['cudart']]))
