// Writes and reads records through the stock C++ library, which can sit on h5x.
#include <H5Cpp.h>

#include <iostream>
#include <string>
#include <vector>

struct Particle {
    int id;
    double mass;
};

int main() {
    H5::CompType type(sizeof(Particle));
    type.insertMember("id", HOFFSET(Particle, id), H5::PredType::NATIVE_INT);
    type.insertMember("mass", HOFFSET(Particle, mass), H5::PredType::NATIVE_DOUBLE);
    H5::StrType text(H5::PredType::C_S1, H5T_VARIABLE);
    {
        std::vector<Particle> particles{{1, 0.511}, {2, 105.7}, {3, 1777}};
        hsize_t count = particles.size();
        H5::H5File file("particles.h5", H5F_ACC_TRUNC);
        H5::DataSet leptons = file.createGroup("run").createDataSet("leptons", type, {1, &count});
        leptons.write(particles.data(), type);
        leptons.createAttribute("unit", text, H5::DataSpace()).write(text, std::string("MeV"));
    }

    H5::H5File file("particles.h5", H5F_ACC_RDONLY);
    H5::DataSet leptons = file.openDataSet("run/leptons");
    std::vector<Particle> particles(leptons.getSpace().getSimpleExtentNpoints());
    leptons.read(particles.data(), type);
    std::string unit;
    leptons.openAttribute("unit").read(text, unit);
    std::cout << particles[1].mass << ' ' << unit;

    H5::Exception::dontPrint();
    try {
        file.openDataSet("run/quarks");
    } catch (const H5::Exception &) {
        std::cout << ", no quarks\n";
    }
}
