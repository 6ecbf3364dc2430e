/* Programs and kernels. What a call makes or sets is also used once, since a driver may only fail then. */

static void build_and_use(cl_program program, Devices devices, Text options)
{
    accepted(clBuildProgram(program, devices.count, devices.items, options, NULL, NULL));
    make_kernels(program);
}

static void cl_create_program_with_source(cl_context context, Texts string)
{
    Columns all = columns(string);
    /* A length of 0 means a C string. */
    for (cl_uint index = 0; index < string.count; index++) {
        if (all.sizes[index] == 0) all.starts[index] = "";
    }
    cl_program program = clCreateProgramWithSource(context, string.count, (Text *)all.starts, all.sizes, &error);
    build_and_use(made(PROGRAM, program), EMPTY, "");
}

static void cl_create_program_with_binary(cl_context context, Devices devices, Binaries binaries)
{
    build_and_use(made(PROGRAM, from_binaries(context, devices, binaries)), EMPTY, "");
}

static void cl_create_program_with_il(cl_context context, Bytes il)
{
    build_and_use(made(PROGRAM, clCreateProgramWithIL(context, il.start, il.size, &error)), EMPTY, "");
}

static void cl_create_program_with_built_in_kernels(cl_context context, Devices devices, Text kernel_names)
{
    made(PROGRAM, clCreateProgramWithBuiltInKernels(context, devices.count, devices.items, kernel_names, &error));
}

static void cl_build_program(cl_program program, Devices devices, Text options)
{
    build_and_use(program, devices, options);
}

typedef struct { Text name; cl_program program; } Header;

static void cl_compile_program(cl_program program, Devices devices, Text options, Headers headers)
{
    Text names[MOST];
    cl_program programs[MOST];
    for (cl_uint index = 0; index < headers.count; index++) {
        names[index] = ((Header *)headers.items)[index].name;
        programs[index] = ((Header *)headers.items)[index].program;
    }
    accepted(clCompileProgram(program, devices.count, devices.items, options, headers.count,
        headers.count ? programs : NULL, headers.count ? names : NULL, NULL, NULL));
}

static void cl_link_program(cl_context context, Programs programs, Devices devices, Text options)
{
    make_kernels(made(PROGRAM, clLinkProgram(context, devices.count, devices.items, options, programs.count,
        programs.items, NULL, NULL, &error)));
}

static void cl_get_program_build_info(cl_program program, cl_device_id device, cl_uint name)
{
    accepted(clGetProgramBuildInfo(program, device, QUERY(CL_PROGRAM_BUILD_STATUS)));
}

static void cl_set_program_specialization_constant(cl_program program, cl_uint spec_id, Value value)
{
    accepted(clSetProgramSpecializationConstant(program, spec_id, value.size, value.start));
    build_and_use(program, EMPTY, "");
}

static void cl_create_kernel(cl_program program, Text name) { made(KERNEL, clCreateKernel(program, name, &error)); }

static void cl_create_kernels_in_program(cl_program program) { accepted(make_kernels(program)); }

static void cl_clone_kernel(BoundKernel kernel) { made(KERNEL, clCloneKernel(kernel, &error)); }

static void cl_get_kernel_arg_info(cl_kernel kernel, cl_uint index, cl_uint name)
{
    accepted(clGetKernelArgInfo(kernel, index, QUERY(CL_KERNEL_ARG_NAME)));
}

static void cl_get_kernel_work_group_info(cl_kernel kernel, cl_device_id device, cl_uint name)
{
    accepted(clGetKernelWorkGroupInfo(kernel, device, QUERY(CL_KERNEL_WORK_GROUP_SIZE)));
}

static void cl_get_kernel_sub_group_info(cl_kernel kernel, cl_device_id device, cl_uint name, Sizes input)
{
    name = name ? name : CL_KERNEL_MAX_NUM_SUB_GROUPS;
    size_t size = input.count * sizeof(size_t), answer[3];
    accepted(clGetKernelSubGroupInfo(kernel, device, name, size, input.items, sizeof answer, answer, NULL));
}

static void cl_enqueue_task(cl_command_queue command_queue, BoundKernel kernel, Events wait_for)
{
    accepted(clEnqueueNDRangeKernel(command_queue, kernel, 1, NULL, TRIPLE(1), TRIPLE(1), ORDER));
}

static void launch_once(cl_kernel kernel)
{
    cl_enqueue_task(plain_queue(ASK(cl_context, clGetKernelInfo, kernel, CL_KERNEL_CONTEXT)), kernel, EMPTY);
}

static void cl_set_kernel_arg(BoundKernel kernel, cl_uint index, Value value)
{
    accepted(clSetKernelArg(kernel, index, value.size, value.start));
    launch_once(kernel);
}

static void cl_set_kernel_arg_svm_pointer(BoundKernel kernel, cl_uint index, Shared svm_pointer, size_t offset)
{
    accepted(clSetKernelArgSVMPointer(kernel, index, part_of(svm_pointer, offset, 1)));
    launch_once(kernel);
}

static void cl_set_kernel_exec_info(BoundKernel kernel, cl_uint name, Value value)
{
    accepted(clSetKernelExecInfo(kernel, name, value.size, value.start));
    launch_once(kernel);
}

/* A driver may accept a range and then run only a part of it. */
static void check_last_item_runs(cl_command_queue queue, Sizes global, Sizes local, Sizes offset)
{
    cl_ulong4 last = {{0}};
    for (cl_uint axis = 0; axis < global.count && axis < 3; axis++) {
        size_t length = ((size_t *)global.items)[axis], first = offset.count ? ((size_t *)offset.items)[axis] : 0;
        if (length == 0) return;
        spans(SIZE_MAX - 1, first, length);
        last.s[axis] = first + length - 1;
    }
    cl_context context = ASK(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    Text source = "kernel void mark(global uchar *ran, ulong4 last) { if (get_global_id(0) == last.x"
                  " && get_global_id(1) == last.y && get_global_id(2) == last.z) *ran = 1; }";
    cl_kernel mark = keep(KERNEL, clCreateKernel(built(new_program(context, source), EMPTY, ""), "mark", &error));
    cl_mem ran = new_buffer(context, 0, 1);
    bind(mark, 0, HANDLE(ran));
    bind(mark, 1, bytes(&last, sizeof last));
    must(clEnqueueNDRangeKernel(queue, mark, global.count, offset.items, global.items, local.items, 0, NULL, NULL));
    must(clFinish(queue));
    if (*contents(ran) != 1) verdict("corrupts", "the last work-item did not run");
}

static void cl_enqueue_nd_range_kernel(cl_command_queue command_queue, BoundKernel kernel, Sizes global_size,
    Sizes local_size, Sizes global_offset, Events wait_for)
{
    accepted(clEnqueueNDRangeKernel(command_queue, kernel, global_size.count, global_offset.items, global_size.items,
        local_size.items, ORDER));
    settle();
    check_last_item_runs(command_queue, global_size, local_size, global_offset);
}
