# The test suite: one program, and beside it the helper programs and fake libraries that it runs.

# Listed when configuring, so that both build systems run the same files. Reconfigure after adding a file,
# or an include to one.
list_sources = '''
import pathlib, sys
print(*sorted(path.as_posix() for path in pathlib.Path(sys.argv[1]).glob(sys.argv[2])), sep=chr(10))
'''
python = import('python').find_installation()
list = [python, '-c', list_sources, meson.current_source_dir()]
sources = run_command(list, '*/*_test.cpp', check: true).stdout().strip().split('\n')
support = run_command(list, 'support/*.cpp', check: true).stdout().strip().split('\n')

cmake = find_program('cmake', version: '>=3.18', native: true, required: get_option('join_tests'))
if cmake.found()
  sources = run_command(cmake, '-DSOURCES=' + ';'.join(sources), '-DDESTINATION=' + meson.current_build_dir(),
    '-P', files('../cmake/unity.cmake'), check: true).stderr().strip().split('\n')
endif

arguments = [
  '-DCULOAD_SEPARATE',
  '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS',
  '-DCULOAD_TEST_SOURCE_DIR="@0@"'.format(fs.as_posix(meson.project_source_root())),
]

have_vendor = true
foreach header : ['cuda_runtime_api.h', 'crt/host_defines.h', 'cublasLt.h', 'cudnn.h']
  have_vendor = have_vendor and cpp.has_header(header, dependencies: vendor_dep)
endforeach
if have_vendor
  arguments += '-DCULOAD_TEST_VENDOR_HEADERS'
endif

bodies = static_library('cuload-separate', '../tools/bodies.cpp', dependencies: cuload_dep)

# The names are long because the tests write other libraries' names over them.
fake_leaf = shared_library('cuload-fake-leaf-with-room-for-a-much-longer-name', 'support/programs/fake_library.cpp',
  name_prefix: 'lib', dependencies: dl_dep, gnu_symbol_visibility: 'hidden')
helpers = [
  shared_library('cuload-fake-linked-with-room-for-a-much-longer-name', 'support/programs/fake_library.cpp',
    cpp_args: '-DFAKE_LINKED', link_with: fake_leaf, name_prefix: 'lib', dependencies: dl_dep, gnu_symbol_visibility: 'hidden'),
  executable('cuload-test-child', 'support/programs/child.cpp', dependencies: cuload_dep,
    link_args: host_machine.system() == 'windows' ? cpp.get_supported_arguments('-municode') : []),
  executable('cuload-doctor', '../tools/doctor.cpp', cpp_args: '-DCULOAD_SEPARATE', link_with: bodies,
    dependencies: cuload_dep),
]

suite = executable('cuload-tests', sources, support, 'main.cpp', link_with: bodies,
  cpp_args: arguments, dependencies: [cuload_dep, doctest_dep, vendor_dep])
test('cuload-tests', suite, depends: helpers, timeout: 900, verbose: true)
